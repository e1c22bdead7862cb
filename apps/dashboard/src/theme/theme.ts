import { createTheme } from '@mantine/core';

// Mantine locks scrolling with a <style> element, which the Content Security Policy blocks.
// theme.css locks it instead.
const dialog = { lockScroll: false, closeButtonProps: { 'aria-label': 'Close' } };

/** The components' defaults. Colours and type are in theme.css. */
export const theme = createTheme({
  respectReducedMotion: true,
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600 } },
    Card: { defaultProps: { withBorder: true, padding: 'lg' } },
    Drawer: { defaultProps: dialog },
    InputWrapper: { defaultProps: { withAsterisk: false } },
    Menu: {
      defaultProps: { position: 'bottom-end', shadow: 'md', withInitialFocusPlaceholder: false },
    },
    Modal: { defaultProps: { ...dialog, centered: true, padding: 'lg' } },
    Notification: { defaultProps: { closeButtonProps: { 'aria-label': 'Dismiss' } } },
    Paper: { defaultProps: { radius: 'md' } },
  },
});
