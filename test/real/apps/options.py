# Textual 8.1 raises a ValueError when this list has no room for its text.
from textual.app import App
from textual.widgets import OptionList


class Options(App):
    def compose(self):
        yield OptionList('Build', 'Test', 'Deploy')


Options().run()
