/* Opens a plugin with local scope, as ollama opens its backends, and runs the plugin's main. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*run)(int, char **) = plugin ? dlsym(plugin, "main") : NULL;
    if (!run) {
        printf("no backend\n");
        return 0;
    }
    return run(argc - 1, argv + 1);
}
