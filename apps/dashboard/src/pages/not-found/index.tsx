import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';

export default function NotFound(): ReactNode {
  return (
    <>
      <PageHeader title="Page not found" />
      <EmptyState
        title="There is nothing at this address"
        action={
          <Button component={Link} to="/">
            Go to the overview
          </Button>
        }
      >
        Check the link for a typing error.
      </EmptyState>
    </>
  );
}
