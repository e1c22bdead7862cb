import { Fragment, type ReactNode } from 'react';
import classes from './facts.module.css';

interface Props {
  /** A list of labelled values. Values that are absent or `false` are skipped. */
  of: Record<string, ReactNode>;
  dense?: boolean;
}

export function Facts({ of, dense }: Props): ReactNode {
  return (
    <dl className={classes.facts} data-dense={dense}>
      {Object.entries(of)
        .filter(([, value]) => value != null && value !== false)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
