#include "core/programs/profile.h"

#include "core/api.h"

const Profile *const profiles[] = {
#define X(name) &name##_profile,
    PROFILES(X)
#undef X
};
const size_t profile_count = COUNT(profiles);

/* Nix moves "ollama" to ".ollama-wrapped". A second wrapper adds an underscore, or wraps again. */
bool executable_is_among(const char *names, const char *executable)
{
    const char *name = path_name(executable);
    const char *wrapped = *name == '.' ? strstr(name, "-wrapped") : NULL;
    if (!wrapped)
        return words_have(names, name, strlen(name));
    name += strspn(name, ".");
    return words_have(names, name, (size_t)(wrapped - name));
}

const Profile *profile_of(const char *executable)
{
    EACH (profile, profiles, profile_count)
        if (executable_is_among((*profile)->executables, executable))
            return *profile;
    return NULL;
}

Stance profile_stance(const Invocation *invocation)
{
    const Profile *parent = invocation->parent;
    const Stance as_child =
        parent && parent->child_stance ? parent->child_stance(invocation) : STANCE_UNKNOWN;
    const Profile *own = profile_of(invocation->executable);
    return as_child == STANCE_UNKNOWN && own ? own->stance(invocation) : as_child;
}

bool profile_has_backend(const char *name)
{
    const char *suffix = strstr(name, ".so");
    EACH (profile, profiles, profile_count)
        if (suffix && words_have((*profile)->backends, name, (size_t)(suffix - name)))
            return true;
    return false;
}

const char *invocation_variable(const Invocation *invocation, const char *name)
{
    const size_t length = strlen(name);
    for (char *const *variable = invocation->variables; variable && *variable; variable++)
        if (string_starts(*variable, name) && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

char *const *invocation_option(const Invocation *invocation, const char *options)
{
    for (char *const *argument = invocation->arguments; *argument; argument++) {
        char name[64];
        string_copy(name, smaller(sizeof name, strcspn(*argument, "=") + 1), *argument);
        for (char *mark = name; (mark = strchr(mark, '_'));)
            *mark = '-';
        if (words_have(options, name, strlen(name)))
            return argument;
    }
    return NULL;
}

const char *invocation_value(char *const *option)
{
    const char *joined = strchr(*option, '=');
    return joined ? joined + 1 : option[1] ? option[1] : "";
}

bool variable_is_gpu_setting(const char *assignment)
{
    for (ApiId id = 0; id < API_COUNT; id++)
        if (api_has_variable(api_of(id), assignment))
            return true;
    EACH (profile, profiles, profile_count)
        if (words_have((*profile)->variables, assignment, strcspn(assignment, "=")))
            return true;
    return false;
}
