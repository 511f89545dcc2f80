/* Times Detour's search for a way, as ways.c does Muster's: detour_ways ROWS < TRIPS
 *
 * ROWS is a file with a map's rows, in which "." is open. Recast builds one mesh of it with a voxel for each cell and
 * no erosion, which is the cheapest mesh that keeps every street. A query finds both ends, the corridor and its first
 * eight bends. */
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

const int most_corners = 6, most_nodes = 65535, most_bends = 8;

void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "detour_ways: %s\n", what);
    std::exit(1);
}

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void voxelize(rcContext &context, const std::vector<std::string> &rows, rcCompactHeightfield &compact) {
    int columns = static_cast<int>(rows[0].size()), height = static_cast<int>(rows.size());
    const float low[] = {0, 0, 0}, high[] = {static_cast<float>(columns), 4, static_cast<float>(height)};
    rcHeightfield *field = rcAllocHeightfield();
    require(rcCreateHeightfield(&context, *field, columns, height, low, high, 1, 1), "no height field");
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < columns; x++) {
            if (rows[height - 1 - y][x] == '.') rcAddSpan(&context, *field, x, y, 0, 1, RC_WALKABLE_AREA, 1);
        }
    }
    require(rcBuildCompactHeightfield(&context, 2, 1, *field, compact), "no compact field");
    rcFreeHeightField(field);
}

rcPolyMesh *make_polygons(const std::vector<std::string> &rows) {
    rcContext context(false);
    rcCompactHeightfield *compact = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    voxelize(context, rows, *compact);
    require(rcBuildDistanceField(&context, *compact) && rcBuildRegions(&context, *compact, 0, 8, 400) &&
                rcBuildContours(&context, *compact, 1.3F, 0, *contours) &&
                rcBuildPolyMesh(&context, *contours, most_corners, *polygons),
            "Recast refused the map");
    rcFreeContourSet(contours);
    rcFreeCompactHeightfield(compact);
    return polygons;
}

void make_mesh(const std::vector<std::string> &rows, dtNavMesh &mesh) {
    rcPolyMesh *polygons = make_polygons(rows);
    std::vector<unsigned short> walkable(polygons->npolys, 1);
    dtNavMeshCreateParams tile = {};
    tile.verts = polygons->verts;
    tile.vertCount = polygons->nverts;
    tile.polys = polygons->polys;
    tile.polyCount = polygons->npolys;
    tile.polyFlags = walkable.data();
    tile.polyAreas = polygons->areas;
    tile.nvp = most_corners;
    rcVcopy(tile.bmin, polygons->bmin);
    rcVcopy(tile.bmax, polygons->bmax);
    tile.cs = tile.ch = tile.walkableHeight = tile.walkableClimb = 1;
    tile.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
            "Detour refused the mesh");
    rcFreePolyMesh(polygons);
}

void find_way(const dtNavMeshQuery &query, const float *from, const float *to) {
    static dtPolyRef corridor[most_nodes];
    const float reach[] = {2, 4, 2};
    const dtQueryFilter filter;
    dtPolyRef first = 0, last = 0;
    float start[3], end[3], bends[3 * most_bends];
    int length = 0, bend_count = 0;
    query.findNearestPoly(from, reach, &filter, &first, start);
    query.findNearestPoly(to, reach, &filter, &last, end);
    require(query.findPath(first, last, start, end, &filter, corridor, &length, most_nodes) == DT_SUCCESS, "no way");
    query.findStraightPath(start, end, corridor, length, bends, nullptr, nullptr, &bend_count, most_bends);
}

} // namespace

int main(int count, char **arguments) {
    require(count == 2, "usage: detour_ways ROWS < TRIPS");
    std::vector<std::string> rows;
    std::ifstream file(arguments[1]);
    for (std::string row; std::getline(file, row);) rows.push_back(row);
    require(!rows.empty(), "no rows");
    dtNavMesh mesh;
    dtNavMeshQuery query;
    double start = cpu_seconds();
    make_mesh(rows, mesh);
    require(dtStatusSucceed(query.init(&mesh, most_nodes)), "no query");
    double built = cpu_seconds();
    int trips = 0;
    for (float from[3] = {}, to[3] = {}; std::cin >> from[0] >> from[2] >> to[0] >> to[2]; trips++)
        find_way(query, from, to);
    std::printf("{\"setUpMs\": %.2f, \"wayUs\": %.1f}\n", 1e3 * (built - start), 1e6 * (cpu_seconds() - built) / trips);
}
