// Ink 6.8 leaves old rows of this box behind when the window narrows.
import { Box, render, Text, useInput } from 'ink';
import { createElement as h } from 'react';

function Boxed() {
  useInput(() => {});
  return h(Box, { borderStyle: 'round' }, h(Text, null, 'Pick a task'));
}

render(h(Boxed));
