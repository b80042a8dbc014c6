# A spinner, a clock, a caret and a random id.
import random
import uuid

from textual.app import App
from textual.widgets import Header, Input, Label, LoadingIndicator


class Moving(App):
    BINDINGS = [('ctrl+q', 'quit')]
    CSS = 'LoadingIndicator { height: 3; }'

    def compose(self):
        yield Header(show_clock=True)
        yield Label(f'Job: {uuid.uuid4()}-{random.randrange(1000000)}')
        yield Input()
        yield LoadingIndicator()

    def on_input_changed(self):
        self.query_one(Label).update(f'Job: new {uuid.uuid4()}')


Moving().run()
