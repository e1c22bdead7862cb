import { Alert, Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Verification } from '#api-types';
import { type EntryAccount, explain } from '#verifications/wording';
import { download, saveAs } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { Facts } from '../../components/facts.js';
import { StatusBadge, TONE_COLORS } from '../../components/status-badge.js';
import classes from './verification-report.module.css';
import { bytesOf, signedVersionOf } from './verified-files.js';

export function VerificationReport(props: { verification: Verification; file: File }): ReactNode {
  const { verification, file } = props;
  const { id, signatures, contents } = verification;
  const { label, tone, sentence, advice, entries, document } = explain(verification);
  const stem = file.name.replace(/\.pdf$/i, '');
  const report = useAction(() =>
    download('GET /v1/verifications/{id}/report', { id }, `${stem}-report.pdf`),
  );
  return (
    <Stack className={classes.report}>
      <Alert color={TONE_COLORS[tone]} title={sentence} aria-label={label}>
        {advice}
      </Alert>
      <Group gap="xs">
        <SaveButton loading={report.isPending} onClick={() => report.mutate()}>
          Download the report
        </SaveButton>
        {contents?.map(({ name, content }, index) => (
          <SaveButton key={index} onClick={() => saveAs(bytesOf(content), name ?? 'content')}>
            Download {name ?? 'the signed content'}
          </SaveButton>
        ))}
      </Group>
      {entries.map((account, index) => {
        const version = signedVersionOf(signatures[index]!, verification, file);
        const name = `${stem}-at-${account.title.toLowerCase().replaceAll(' ', '-')}.pdf`;
        return (
          <Entry key={index} account={account}>
            {version && (
              <SaveButton onClick={() => saveAs(version(), name)}>
                Download the PDF as it was then
              </SaveButton>
            )}
          </Entry>
        );
      })}
      <Facts of={document} />
    </Stack>
  );
}

function Entry({ account, children }: { account: EntryAccount; children: ReactNode }): ReactNode {
  const { title, label, tone, sentence, remarks, facts, evidence } = account;
  return (
    <Paper component="section" aria-label={title} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between" wrap="nowrap">
          <Title order={3}>{title}</Title>
          <StatusBadge tone={tone}>{label}</StatusBadge>
        </Group>
        <Text size="sm">{[sentence, ...remarks].join(' ')}</Text>
        <Facts of={facts} />
        {children && <Group>{children}</Group>}
        <details>
          <summary>Certificates and technical details</summary>
          {evidence.map((section) => (
            <Stack key={section.heading} gap="xs" mt="md">
              <Title order={4} size="sm">
                {section.heading}
              </Title>
              <Facts of={section.facts} />
            </Stack>
          ))}
        </details>
      </Stack>
    </Paper>
  );
}

function SaveButton(props: {
  loading?: boolean;
  onClick: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <Button variant="default" leftSection={<IconDownload size={14} aria-hidden />} {...props} />
  );
}
