import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { PageHeader } from '../../components/page-header.js';
import { Section } from '../../components/section.js';
import { useSession } from '../../session/use-session.js';
import { InvitationTable } from './invitation-table.js';
import { InviteDialog } from './invite-dialog.js';
import { MemberTable } from './member-table.js';

export default function Members(): ReactNode {
  const { canEdit } = useSession();
  const [isInviting, invite] = useDisclosure();
  return (
    <>
      <PageHeader
        title="Members"
        description="The people who can sign in. A role holds in every workspace."
      >
        {canEdit && (
          <Button leftSection={<IconPlus size={16} aria-hidden />} onClick={invite.open}>
            Invite
          </Button>
        )}
      </PageHeader>
      <MemberTable />
      <Section title="Invitations" description="For a lost link, invite the same address again.">
        <InvitationTable />
      </Section>
      {isInviting && <InviteDialog onClose={invite.close} />}
    </>
  );
}
