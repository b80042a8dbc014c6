import { Box, render, Text, useApp, useInput } from 'ink';
import { createElement as h, useState } from 'react';

const ACCENT = 'green';
const TASKS = ['Build', 'Test', 'Deploy'];

function Menu() {
  const { exit } = useApp();
  const [selected, select] = useState(0);
  useInput((input, key) => {
    if (key.downArrow) {
      select((index) => Math.min(index + 1, TASKS.length - 1));
    }
    if (key.upArrow) {
      select((index) => Math.max(index - 1, 0));
    }
    if (input === 'q') {
      exit();
    }
  });
  return h(
    Box,
    { flexDirection: 'column', borderStyle: 'round', paddingX: 1 },
    h(Text, { bold: true }, 'Pick a task'),
    TASKS.map((task, index) =>
      h(
        Text,
        { key: task, color: index === selected ? ACCENT : undefined },
        index === selected ? `> ${task}` : `  ${task}`,
      ),
    ),
  );
}

render(h(Menu));
