// A spinner, a clock and a random id.
package main

import (
	secure "crypto/rand"
	"fmt"
	"log"
	"math/rand"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
)

type model struct {
	spinner spinner.Model
	now     time.Time
	id      string
}

func newID() string {
	bytes := make([]byte, 4)
	secure.Read(bytes)
	return fmt.Sprintf("%x", bytes)
}

func nextSecond() tea.Cmd {
	return tea.Every(time.Second, func(now time.Time) tea.Msg { return now })
}

func (m model) Init() tea.Cmd { return tea.Batch(m.spinner.Tick, nextSecond()) }

func (m model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch event := message.(type) {
	case time.Time:
		m.now = event
		return m, nextSecond()
	case tea.KeyMsg:
		if event.String() == "q" {
			return m, tea.Quit
		}
		m.id = fmt.Sprintf("new %s-%d", newID(), rand.Intn(1000000))
	}
	var command tea.Cmd
	m.spinner, command = m.spinner.Update(message)
	return m, command
}

func (m model) View() string {
	return fmt.Sprintf("%s Working\nTime: %s\nJob: %s\n", m.spinner.View(), m.now.Format("15:04:05"), m.id)
}

func main() {
	first := model{spinner: spinner.New(), now: time.Now(), id: fmt.Sprintf("%s-%d", newID(), rand.Intn(1000000))}
	first.spinner.Spinner = spinner.Dot
	if err := tea.NewProgram(first).Start(); err != nil {
		log.Fatal(err)
	}
}
