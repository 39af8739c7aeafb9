/* Finds the GPU code of a program that is not running. */
#pragma once

#include "analyzer/sources/survey/survey.h"

/* `name` is a file, a folder or a command on PATH. Surveys it with its libraries, a known program's
 * backends beside it, or the packages of its Python environment. */
void discover_program(Survey *survey, const char *name);
/* The same for the code that a user says is needed: of a Python environment, only the frameworks'.
 * Returns whether it was such an environment. */
bool discover_needed(Survey *survey, const char *name);

/* The file that the kernel runs for this command: a script's interpreter, or else the command's
 * own. The caller frees it. */
char *discover_executable(const char *name);
