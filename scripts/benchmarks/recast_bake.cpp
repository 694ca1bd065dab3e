// Times Recast's whole solo-mesh pipeline. Reads triangles (float32 x, y, z; y up) from standard
// input, and prints the processor seconds of the quickest run and the number of polygons.
// Arguments: cell size, cell height, agent height, radius, climb, slope, repeats.
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

static void must(bool worked) {
  if (!worked) {
    std::fputs("Recast failed\n", stderr);
    std::exit(1);
  }
}

static int bake(const std::vector<float>& points, const std::vector<int>& faces, const float* given) {
  const float cell = given[0], rise = given[1];
  const int height = std::ceil(given[2] / rise), radius = std::ceil(given[3] / cell);
  const int climb = std::floor(given[4] / rise), corners = faces.size(), count = corners / 3;
  rcContext context(false);
  float low[3], high[3];
  int width, depth;
  rcCalcBounds(points.data(), corners, low, high);
  rcCalcGridSize(low, high, cell, &width, &depth);

  rcHeightfield* solid = rcAllocHeightfield();
  must(rcCreateHeightfield(&context, *solid, width, depth, low, high, cell, rise));
  std::vector<unsigned char> areas(count);
  rcMarkWalkableTriangles(&context, given[5], points.data(), corners, faces.data(), count, areas.data());
  must(rcRasterizeTriangles(&context, points.data(), corners, faces.data(), areas.data(), count, *solid, climb));
  rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
  rcFilterLedgeSpans(&context, height, climb, *solid);
  rcFilterWalkableLowHeightSpans(&context, height, *solid);

  // The remaining numbers are the defaults of Recast's demo.
  rcCompactHeightfield* open = rcAllocCompactHeightfield();
  must(rcBuildCompactHeightfield(&context, height, climb, *solid, *open));
  must(rcErodeWalkableArea(&context, radius, *open));
  must(rcBuildDistanceField(&context, *open));
  must(rcBuildRegions(&context, *open, 0, 8 * 8, 20 * 20));
  rcContourSet* outlines = rcAllocContourSet();
  must(rcBuildContours(&context, *open, 1.3f, int(12 / cell), *outlines));
  rcPolyMesh* mesh = rcAllocPolyMesh();
  must(rcBuildPolyMesh(&context, *outlines, 6, *mesh));
  rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
  must(rcBuildPolyMeshDetail(&context, *mesh, *open, 6 * cell, rise, *detail));

  const int polygons = mesh->npolys;
  rcFreeHeightField(solid);
  rcFreeCompactHeightfield(open);
  rcFreeContourSet(outlines);
  rcFreePolyMesh(mesh);
  rcFreePolyMeshDetail(detail);
  return polygons;
}

int main(int count, char** words) {
  must(count == 8);
  float given[7];
  for (int at = 0; at < 7; ++at) given[at] = std::atof(words[at + 1]);
  std::vector<float> points;
  for (float number; std::fread(&number, sizeof number, 1, stdin);) points.push_back(number);
  std::vector<int> faces(points.size() / 3);
  std::iota(faces.begin(), faces.end(), 0);

  double quickest = INFINITY;
  int polygons = 0;
  for (int run = 0; run < given[6]; ++run) {
    const std::clock_t start = std::clock();
    polygons = bake(points, faces, given);
    quickest = std::min(quickest, double(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::printf("%f %d\n", quickest, polygons);
}
