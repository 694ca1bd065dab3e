// Times Detour's paths for a point agent, on Recast's navmesh of a picture's floor.
// Arguments: width and height, in pixels.
// Standard input: a byte for each pixel (1 is floor), then pairs of points (float32 x, y, x, y).
// Prints the polygons, then the elapsed and processor seconds of the quickest pass over the pairs,
// then each path's length, or nan if it is partial or failed.
#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

using Pair = std::array<float, 4>;

constexpr int LONGEST = 1 << 16;  // polygons or corners in a path; more than a tile has
constexpr int PASSES = 3;
// Pixels that an outline may be off, as in Recast's demo. Keeping every step of a slanting wall
// would make Detour several times slower, and is not how it is used.
constexpr float STRAY = 1.3f;

static void must(bool worked, const char* step) {
  if (!worked) {
    std::fprintf(stderr, "Recast or Detour failed to %s\n", step);
    std::exit(1);
  }
}

// A voxel for each pixel, and no erosion or ledge filter, which would take floor away.
// One tile, since a tile's edges only add polygons to search.
static dtNavMesh* navmesh(const std::vector<char>& floor, int width, int depth) {
  rcContext context(false);
  const float low[3] = {0, 0, 0}, high[3] = {float(width), 4, float(depth)};
  rcHeightfield* solid = rcAllocHeightfield();
  must(rcCreateHeightfield(&context, *solid, width, depth, low, high, 1, 1), "make voxels");
  for (int at = 0; at < width * depth; ++at)
    if (floor[at]) rcAddSpan(&context, *solid, at % width, at / width, 0, 1, RC_WALKABLE_AREA, 1);

  rcCompactHeightfield* open = rcAllocCompactHeightfield();
  must(rcBuildCompactHeightfield(&context, 3, 1, *solid, *open), "join voxels");
  must(rcBuildDistanceField(&context, *open), "measure clearance");
  must(rcBuildRegions(&context, *open, 0, 0, 20 * 20), "find regions");
  rcContourSet* outlines = rcAllocContourSet();
  must(rcBuildContours(&context, *open, STRAY, 0, *outlines), "trace outlines");
  rcPolyMesh* mesh = rcAllocPolyMesh();
  must(rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, *mesh), "make polygons");
  must(mesh->npolys < DT_EXT_LINK, "fit the floor in one tile");
  std::fill_n(mesh->flags, mesh->npolys, 1);
  std::printf("%d\n", mesh->npolys);

  dtNavMeshCreateParams tile = {};
  tile.verts = mesh->verts;
  tile.vertCount = mesh->nverts;
  tile.polys = mesh->polys;
  tile.polyFlags = mesh->flags;
  tile.polyAreas = mesh->areas;
  tile.polyCount = mesh->npolys;
  tile.nvp = mesh->nvp;
  dtVcopy(tile.bmin, mesh->bmin);
  dtVcopy(tile.bmax, mesh->bmax);
  tile.cs = tile.ch = tile.walkableClimb = 1;
  tile.buildBvTree = true;
  unsigned char* data;
  int size;
  must(dtCreateNavMeshData(&tile, &data, &size), "pack the tile");
  dtNavMesh* result = dtAllocNavMesh();
  must(dtStatusSucceed(result->init(data, size, DT_TILE_FREE_DATA)), "load the tile");
  return result;
}

static double length(const dtNavMeshQuery& query, const Pair& pair) {
  static const dtQueryFilter filter;
  static dtPolyRef corridor[LONGEST];
  static float corners[3 * LONGEST];
  const float from[3] = {pair[0], 1, pair[1]}, to[3] = {pair[2], 1, pair[3]}, reach[3] = {3, 3, 3};
  float start[3], end[3];
  dtPolyRef first = 0, last = 0;
  query.findNearestPoly(from, reach, &filter, &first, start);
  query.findNearestPoly(to, reach, &filter, &last, end);
  int polygons, count;
  // Any detail beside success says that the path is partial.
  if (query.findPath(first, last, start, end, &filter, corridor, &polygons, LONGEST) != DT_SUCCESS ||
      query.findStraightPath(start, end, corridor, polygons, corners, nullptr, nullptr, &count, LONGEST) != DT_SUCCESS)
    return NAN;
  double sum = dtVdist2D(from, start) + dtVdist2D(end, to);
  for (int at = 1; at < count; ++at) sum += dtVdist2D(corners + 3 * at - 3, corners + 3 * at);
  return sum;
}

int main(int count, char** words) {
  must(count == 3, "read the arguments");
  const int width = std::atoi(words[1]), depth = std::atoi(words[2]);
  std::vector<char> floor(width * depth);
  must(std::fread(floor.data(), floor.size(), 1, stdin), "read the floor");
  std::vector<Pair> pairs;
  for (Pair pair; std::fread(&pair, sizeof pair, 1, stdin);) pairs.push_back(pair);

  const dtNavMesh* mesh = navmesh(floor, width, depth);
  dtNavMeshQuery query;
  // A node for each polygon, so that no search runs out. A larger pool takes longer to clear.
  const int nodes = mesh->getTile(0)->header->polyCount;
  must(dtStatusSucceed(query.init(mesh, nodes)), "make the node pool");

  std::vector<double> lengths(pairs.size());
  double elapsed = INFINITY, processor = INFINITY;
  for (int pass = 0; pass < PASSES; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t used = std::clock();
    for (size_t at = 0; at < pairs.size(); ++at) lengths[at] = length(query, pairs[at]);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    elapsed = std::min(elapsed, taken.count());
    processor = std::min(processor, double(std::clock() - used) / CLOCKS_PER_SEC);
  }
  std::printf("%f %f\n", elapsed, processor);
  for (const double one : lengths) std::printf("%f\n", one);
}
