/* Most libraries have no GPU code. Telling so from the file that the loader named takes half the
 * time of finding out which file is really mapped. */
#pragma once

/* Records each module that is not known yet, and plainly has no GPU code, as such. */
void plain_libraries_note(void);
