/* A server such as ollama lists GPUs in one child and hands their ordinals to later ones. When
 * hiding has moved a GPU in that listing, a later child must get the GPU that the server meant. */
#pragma once

#include "guard/plan.h"

/* Substitutes GPUs that were hidden from the listing made for this parent and this code. */
void relay_redirect(Plan *plan, const Program *program);
/* Saves the first listing. False when GPUs have moved and later children could not learn of it. */
bool relay_record(Plan *plan, const Program *program);
/* Records that nothing has moved after all. */
void relay_retract(Plan *plan, const Program *program);
