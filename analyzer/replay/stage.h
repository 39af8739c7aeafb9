/* Turns a scene into the description and the variables of a simulated machine. */
#pragma once

#include "analyzer/sources/input/scene.h"

/* Lays --gpu and --driver over the scene. False, with a message, when no machine comes of it. */
bool stage_override(Scene *scene, const Words *gpus, const Words *drivers);
/* Adds the value of GPUGUARD_SIM. Nothing of the scene's gets into it unchecked. */
void stage_describe(const Scene *scene, Text *into);
/* Gives this process the scene's GPU variables, from a fixed list of harmless ones, in place of its
 * own. */
void stage_variables(const Scene *scene);
/* Where the scene shows a need for the program's code, declares it as its user could have. */
void stage_need(const Scene *scene);
bool stage_has_nvidia(const Scene *scene);
