/* Finds the GPU code of a program that is not running. */
#pragma once

#include "analyzer/sources/survey/survey.h"

/* `name` is a file, a folder or a command on PATH. Surveys it with its libraries, ollama's and
 * ggml's backends beside it, or the packages of its Python environment. */
void discover_program(Survey *survey, const char *name);
