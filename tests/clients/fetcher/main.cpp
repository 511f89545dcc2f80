// Makes a duel on the server at the given URL, and succeeds if it hears both die.
#include <muster/client.h>

int main(int count, char **arguments) {
    if (count != 2) return 2;
    const char *duel = R"({"spawns": [{"at": [9, 10]}, {"team": 1, "at": [11, 10], "facing": 180}]})";
    MusterClient *client = muster_client_create(arguments[1], nullptr);
    char world[MUSTER_WORLD_ID_SIZE];
    if (!muster_client_create_world(client, duel, world, nullptr)) return 1;
    MusterStreamOptions options{};
    options.query = "toTick=400";
    MusterStream *stream = muster_stream_open(client, world, &options);
    int deaths = 0;
    MusterReceiver receiver{};
    receiver.on_death = [](void *user, const MusterDeathData *) { ++*static_cast<int *>(user); };
    muster_stream_bind(stream, &receiver, &deaths, nullptr, 0);
    if (!muster_stream_start(stream, nullptr) || !muster_client_step(client, world, 400, nullptr)) return 1;
    while (muster_stream_drain(stream, nullptr)) muster_stream_wait(stream, 1000);
    muster_stream_close(stream);
    muster_client_destroy(client);
    return deaths == 2 ? 0 : 1;
}
