import { Alert } from '@mantine/core';
import type { ReactNode, Ref } from 'react';
import { PdfPage } from '#pdf-view';
import { Loading } from '../../../components/query-state.js';
import { useOpenPdf } from '../../../components/use-open-pdf.js';
import type { DraftDocument } from '../draft/draft.js';
import classes from './pages.module.css';

interface Props {
  ref?: Ref<HTMLDivElement>;
  documents: DraftDocument[];
  /** 1 fits a page to the width. */
  zoom?: number;
  /** What lies on a page. */
  children: (document: DraftDocument, page: number) => ReactNode;
}

/** All pages of the documents, in a frame that scrolls. */
export function Pages({ ref, documents, zoom = 1, children }: Props): ReactNode {
  return (
    <div
      ref={ref}
      className={classes.desk}
      role="region"
      aria-label="Pages"
      tabIndex={0}
      data-pdf-scroller
    >
      <div style={{ width: `${100 * zoom}%` }}>
        {documents.map((document) => (
          <DocumentPages key={document.key} document={document} overlay={children} />
        ))}
      </div>
    </div>
  );
}

function DocumentPages(props: { document: DraftDocument; overlay: Props['children'] }): ReactNode {
  const { document, overlay } = props;
  const { key, file, pages } = document;
  const pdf = useOpenPdf(file);
  if (!pdf) return <Loading />;
  if (pdf instanceof Error) {
    return (
      <Alert color="red" mt="md" title={`${file.name} cannot be shown`}>
        {pdf.message}
      </Alert>
    );
  }
  // The sizes are the service's own, by which it will place the fields.
  return pages.map((size, index) => {
    const label = `${file.name}, page ${index + 1} of ${pages.length}`;
    return (
      <div key={index}>
        <div className={classes.number} aria-hidden>
          {label}
        </div>
        <div className={classes.sheet} data-document={key} data-page={index + 1}>
          <PdfPage pdf={pdf} number={index + 1} size={size} label={label}>
            {overlay(document, index + 1)}
          </PdfPage>
        </div>
      </div>
    );
  });
}
