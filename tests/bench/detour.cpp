/* Prints DetourCrowd's nanoseconds for an agent-step, for a square field and lines of "TEAM X Y". See detour.sh.
 *
 * The settings are the cheapest that keep agents apart: one polygon, no paths, no steering or avoidance, and neighbours
 * sought no farther than a touch. Only the crowd's update is timed, and not the choice of where each agent walks. */
#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace {

const float radius = 0.5F, speed = 3, reach = 1.5F, sight = 6, tick_seconds = 0.05F;

struct Walker {
    int team, target;
    float x, y;
};

void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "detour: %s\n", what);
    std::exit(1);
}

void make_flat_field(dtNavMesh &mesh, unsigned short side) {
    const unsigned short none = 0xFFFF, corners[] = {0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
    const unsigned short square[] = {0, 1, 2, 3, none, none, none, none}, walkable = 1;
    const unsigned char area = 0;
    dtNavMeshCreateParams field = {};
    field.verts = corners;
    field.polys = square;
    field.polyFlags = &walkable;
    field.polyAreas = &area;
    field.vertCount = field.nvp = 4;
    field.polyCount = 1;
    field.bmax[0] = field.bmax[2] = side;
    field.bmax[1] = field.cs = field.ch = field.walkableHeight = field.walkableClimb = 1;
    unsigned char *data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&field, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
            "the mesh was refused");
}

void add_walkers(dtCrowd &crowd, std::vector<Walker> &walkers) {
    dtCrowdAgentParams body = {};
    body.radius = radius;
    body.height = 2;
    body.maxSpeed = speed;
    body.maxAcceleration = speed / tick_seconds;
    body.collisionQueryRange = 2 * radius;
    for (Walker &walker : walkers) {
        const float place[] = {walker.x, 0, walker.y};
        int index = crowd.addAgent(place, &body);
        require(index >= 0 && crowd.getAgent(index)->state == DT_CROWDAGENT_STATE_WALKING, "an agent is off the mesh");
        float nearest = sight * sight;
        for (const Walker &other : walkers) {
            float squared = (other.x - walker.x) * (other.x - walker.x) + (other.y - walker.y) * (other.y - walker.y);
            if (other.team == walker.team || squared >= nearest) continue;
            nearest = squared;
            walker.target = int(&other - walkers.data());
        }
    }
}

void chase(dtCrowd &crowd, int index, int target) {
    const float *from = crowd.getAgent(index)->npos, *to = crowd.getAgent(target)->npos;
    float away = std::hypot(to[0] - from[0], to[2] - from[2]), scale = away > reach ? speed / away : 0;
    const float velocity[] = {(to[0] - from[0]) * scale, 0, (to[2] - from[2]) * scale};
    crowd.requestMoveVelocity(index, velocity);
}

int count_deep_overlaps(dtCrowd &crowd) {
    int count = 0;
    for (int i = 0; i < crowd.getAgentCount(); i++) {
        const dtCrowdAgent *agent = crowd.getAgent(i);
        count += agent->nneis > 0 && agent->neis[0].dist < radius * radius;
    }
    return count;
}

} // namespace

int main(int argc, char **argv) {
    require(argc == 3, "usage: detour SIDE TICKS <PLACES");
    std::vector<Walker> walkers;
    for (Walker walker = {0, -1, 0, 0}; std::cin >> walker.team >> walker.x >> walker.y;) walkers.push_back(walker);
    const int count = int(walkers.size()), ticks = int(std::strtol(argv[2], nullptr, 10));
    dtNavMesh mesh;
    make_flat_field(mesh, static_cast<unsigned short>(std::strtol(argv[1], nullptr, 10)));
    dtCrowd crowd;
    require(count > 0 && crowd.init(count, radius, &mesh), "the crowd was refused");
    add_walkers(crowd, walkers);

    std::chrono::duration<double, std::nano> spent{};
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < count; i++) {
            if (walkers[i].target >= 0) chase(crowd, i, walkers[i].target);
        }
        auto began = std::chrono::steady_clock::now();
        crowd.update(tick_seconds, nullptr);
        spent += std::chrono::steady_clock::now() - began;
    }
    require(count_deep_overlaps(crowd) <= count / 100, "these settings do not keep the agents apart");
    std::printf("%.1f\n", spent.count() / count / ticks);
}
