// A menu with the usual loop of a ratatui app, on the same library for input: draw, and wait up to 100 ms for an event.
use crossterm::event::{self, Event, KeyCode};
use crossterm::terminal;
use std::io::Write;
use std::time::Duration;

const TASKS: [&str; 3] = ["Build", "Test", "Deploy"];

fn draw(selected: usize) -> std::io::Result<()> {
    print!("\x1b[HPick a task");
    for (index, task) in TASKS.iter().enumerate() {
        print!("\r\n{} {}", if index == selected { '>' } else { ' ' }, task);
    }
    std::io::stdout().flush()
}

fn main() -> std::io::Result<()> {
    terminal::enable_raw_mode()?;
    let mut selected = 0;
    loop {
        draw(selected)?;
        if !event::poll(Duration::from_millis(100))? {
            continue;
        }
        match event::read()? {
            Event::Key(key) if key.code == KeyCode::Down => selected = (selected + 1) % TASKS.len(),
            Event::Key(key) if key.code == KeyCode::Up => selected = (selected + TASKS.len() - 1) % TASKS.len(),
            Event::Key(key) if key.code == KeyCode::Char('q') => break,
            _ => {}
        }
    }
    terminal::disable_raw_mode()
}
