from textual.app import App
from textual.widgets import Button, Input, Label


class Greeter(App):
    BINDINGS = [('ctrl+q', 'quit')]

    def compose(self):
        yield Button('Greet')
        yield Input(placeholder='Your name')
        yield Label('Nobody yet')

    def on_button_pressed(self):
        self.query_one(Label).update('Hello, ' + self.query_one(Input).value)


Greeter().run()
