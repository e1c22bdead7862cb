import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import { type ReactNode, useRef } from 'react';

interface Action {
  label: string;
  run: () => void;
  danger?: boolean;
}

interface Props {
  /** What the actions apply to. */
  of: string;
  /** Entries that are `false` are skipped. */
  actions: (Action | false)[];
  size?: number;
}

export function ActionsMenu({ of, actions, size = 30 }: Props): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon ref={button} variant="default" size={size} aria-label={`Actions for ${of}`}>
          <IconDots size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {actions
          .filter((action) => action !== false)
          .map(({ label, run, danger }) => (
            <Menu.Item
              key={label}
              color={danger ? 'red' : undefined}
              onClick={() => {
                // A closing dialog returns the focus to where it was, but this menu item will be
                // gone by then.
                button.current?.focus();
                run();
              }}
            >
              {label}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}
