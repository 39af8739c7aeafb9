/* ollama lists GPUs in one child and hands their ordinals to later ones. When hiding has moved a
 * GPU in that listing, a later child must get the GPU that ollama meant. */
#pragma once

#include "guard/plan.h"

/* Substitutes GPUs that were hidden from the listing made for this parent and this code. */
void ollama_redirect(Plan *plan, const Program *program);
/* Saves the first listing. False when GPUs have moved and later children could not learn of it. */
bool ollama_record(Plan *plan, const Program *program);
/* Takes back the moves of a listing that was not applied after all. */
void ollama_retract(Plan *plan, const Program *program);
