/* Where runs are kept on this machine. */
#pragma once

/* The folder of the run that was last written to, for the caller to free; or NULL, with a message.
 */
char *runs_latest(void);
