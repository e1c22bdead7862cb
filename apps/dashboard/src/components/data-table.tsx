import { Button, Center, Paper, Table, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PagedList } from '../api/hooks.js';
import classes from './data-table.module.css';
import { QueryState } from './query-state.js';
import { useCards } from './use-cards.js';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** A column of buttons. It is right-aligned, and only screen readers get its header. */
  actions?: boolean;
}

interface TableProps<Row> {
  /** The table's accessible name. */
  label: string;
  columns: Column<Row>[];
}

/** When the table is too narrow, each row becomes a card with its first column as the heading. */
export function DataTable<Row extends { id: string }>(
  props: TableProps<Row> & { rows: Row[] },
): ReactNode {
  const { label, columns, rows } = props;
  const frame = useCards();
  return (
    <Paper withBorder ref={frame} className={classes.frame}>
      <Table
        aria-label={label}
        verticalSpacing="sm"
        horizontalSpacing="md"
        className={classes.table}
      >
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ header, actions }) => (
              <Table.Th key={header} scope="col">
                {actions ? <VisuallyHidden>{header}</VisuallyHidden> : header}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={row.id}>
              {columns.map(({ header, cell, actions }) => (
                <Table.Td key={header} data-label={header} data-actions={actions}>
                  <div>{cell(row)}</div>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}

/** A `useList` as a table, with all its states and a button for the next page. */
export function PagedTable<Row extends { id: string }>(
  props: TableProps<Row> & { list: PagedList<Row>; empty: ReactNode },
): ReactNode {
  const { list, empty, ...table } = props;
  return (
    <QueryState query={list} empty={empty}>
      {(rows) => (
        <>
          <DataTable {...table} rows={rows} />
          {list.hasNextPage && (
            <Center mt="md">
              <Button
                variant="default"
                loading={list.isFetchingNextPage}
                onClick={() => void list.fetchNextPage()}
              >
                Show more
              </Button>
            </Center>
          )}
        </>
      )}
    </QueryState>
  );
}
