/* Turns a scene into the description and the variables of a simulated machine. */
#pragma once

#include "analyzer/engine/apis/lore.h"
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
/* How the API's driver is simulated for this scene; NULL when it is not. */
const SimulatedDriver *stage_driver(const Scene *scene, ApiId api);
