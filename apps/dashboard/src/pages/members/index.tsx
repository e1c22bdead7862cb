import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { CreateButton } from '../../components/create-button.js';
import { PageHeader } from '../../components/page-header.js';
import { Section } from '../../components/section.js';
import { InvitationTable } from './invitation-table.js';
import { InviteDialog } from './invite-dialog.js';
import { MemberTable } from './member-table.js';
import { SecondFactorDemand } from './second-factor-demand.js';

export default function Members(): ReactNode {
  const [isInviting, invite] = useDisclosure();
  return (
    <>
      <PageHeader
        title="Members"
        description="The people who can sign in. A role holds in every workspace."
      >
        <CreateButton onClick={invite.open}>Invite</CreateButton>
      </PageHeader>
      <MemberTable />
      <Section title="Invitations" description="Inviting an address again replaces its link.">
        <InvitationTable />
      </Section>
      <SecondFactorDemand />
      {isInviting && <InviteDialog onClose={invite.close} />}
    </>
  );
}
