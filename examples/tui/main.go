package main

import (
	"fmt"
	"log"

	tea "github.com/charmbracelet/bubbletea"
)

type model struct {
	at, width int
	note      string
}

var tasks = []string{"Build", "Test", "Deploy"}

func (m model) Init() tea.Cmd { return nil }

func (m model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch event := message.(type) {
	case tea.WindowSizeMsg:
		m.width = event.Width
	case tea.MouseMsg:
		if event.Type == tea.MouseLeft && event.Y < len(tasks) {
			m.at = event.Y
		}
	case tea.KeyMsg:
		switch event.Type {
		case tea.KeyCtrlC:
			return m, tea.Quit
		case tea.KeyDown:
			m.at = (m.at + 1) % len(tasks)
		case tea.KeyRunes:
			m.note += string(event.Runes)
		}
	}
	return m, nil
}

func (m model) View() string {
	view := ""
	for index, task := range tasks {
		if index == m.at {
			view += "\x1b[32m> " + task + "\x1b[m\n"
		} else {
			view += "  " + task + "\n"
		}
	}
	return view + fmt.Sprintf("Note: %s\nWidth: %d", m.note, m.width)
}

func main() {
	if err := tea.NewProgram(model{}, tea.WithAltScreen(), tea.WithMouseCellMotion()).Start(); err != nil {
		log.Fatal(err)
	}
}
