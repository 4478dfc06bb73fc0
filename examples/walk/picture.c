/* Draws with no GPU. The ground is what the world answers at each pixel, so the picture shows what a walker meets. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "walk.h"

enum { kSide = 480 };
enum { kGrass = 0x8fb06a, kBlocked = 0x7d7468, kWater = 0x5f93c4, kFloor = 0xd2aa6e, kWall = 0x2c2622 };

typedef struct Pixel {
  uint8_t bgr[3];
  float height;
} Pixel;

static void plot(View* view, int column, int row, float height, uint32_t rgb, float light) {
  if (column < 0 || column >= kSide || row < 0 || row >= kSide) return;
  Pixel* pixel = &view->pixels[row * kSide + column];
  if (height < pixel->height) return;
  pixel->height = height;
  for (int i = 0; i < 3; ++i) pixel->bgr[i] = (uint8_t)((float)(rgb >> 8 * i & 255) * light);
}

/* From the north-west. */
static float light_on(const float normal[3]) {
  return 0.45f + 0.55f * fmaxf(-0.4f * normal[0] + 0.4f * normal[1] + 0.82f * normal[2], 0);
}

static uint32_t colour_of(const granary_world* world, float x, float y, const granary_ground* ground, float radius) {
  const float waist[3] = {x, y, ground->height + 90};
  float water = 0;
  if (granary_world_hit(world, waist, radius, GRANARY_SOLIDS, NULL)) return kWall;
  if (ground->part == GRANARY_FLOORS) return kFloor;
  if (granary_world_water(world, x, y, &water) && water > ground->height) return kWater;
  return granary_world_attributes(world, x, y) & GRANARY_BLOCKED ? kBlocked : kGrass;
}

View new_view(const granary_world* world, float x, float y, float width) {
  View view = {.pixels = take((size_t)kSide * kSide, sizeof(Pixel)),
               .west = x - width / 2,
               .north = y + width / 2,
               .pixel_size = width / kSide};
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const float east = view.west + ((float)column + 0.5f) * view.pixel_size;
      const float north = view.north - ((float)row + 0.5f) * view.pixel_size;
      granary_ground ground;
      if (!granary_world_ground(world, east, north, GRANARY_SKY_HIGH, &ground)) continue;
      plot(&view, column, row, 0, colour_of(world, east, north, &ground, view.pixel_size), light_on(ground.normal));
      view.pixels[row * kSide + column].height = -INFINITY;
    }
  }
  return view;
}

/* A column and a row, kept near enough to the picture to fit an int; and the height. */
static void project(const View* view, const float point[3], float result[3]) {
  result[0] = fminf(fmaxf((point[0] - view->west) / view->pixel_size, -kSide), 2 * kSide);
  result[1] = fminf(fmaxf((view->north - point[1]) / view->pixel_size, -kSide), 2 * kSide);
  result[2] = point[2];
}

/* Twice the area of the triangle from `a` to `b` to (x, y), with a sign. */
static float area(const float* a, const float* b, float x, float y) {
  return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

static void draw_triangle(View* view, const float* a, const float* b, const float* c, uint32_t rgb) {
  const float whole = area(a, b, c[0], c[1]);
  if (whole == 0) return;
  const float rise_east = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / whole / view->pixel_size;
  const float rise_south = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / whole / view->pixel_size;
  const float size = sqrtf(rise_east * rise_east + rise_south * rise_south + 1);
  const float light = light_on((float[3]){-rise_east / size, rise_south / size, 1 / size});

  const int last_row = (int)fmaxf(a[1], fmaxf(b[1], c[1]));
  const int last_column = (int)fmaxf(a[0], fmaxf(b[0], c[0]));
  for (int row = (int)fminf(a[1], fminf(b[1], c[1])); row <= last_row; ++row) {
    for (int column = (int)fminf(a[0], fminf(b[0], c[0])); column <= last_column; ++column) {
      const float of_a = area(b, c, (float)column + 0.5f, (float)row + 0.5f) / whole;
      const float of_b = area(c, a, (float)column + 0.5f, (float)row + 0.5f) / whole;
      const float of_c = 1 - of_a - of_b;
      if (of_a < 0 || of_b < 0 || of_c < 0) continue;
      plot(view, column, row, of_a * a[2] + of_b * b[2] + of_c * c[2], rgb, light);
    }
  }
}

static void draw_mesh(View* view, const Figure* figure, const Part* part, const granary_mesh* mesh, uint32_t rgb) {
  granary_matrix* skin = take(mesh->joint_count, sizeof *skin);
  float (*points)[3] = take(mesh->vertex_count, sizeof *points);
  granary_skin_matrices(&part->model, mesh, part->bones, skin);
  granary_skin_positions(mesh, skin, (float*)points);
  for (uint32_t i = 0; i < mesh->vertex_count; ++i) {
    granary_transform_point(&figure->place, points[i], points[i]);
    project(view, points[i], points[i]);
  }
  for (uint32_t i = 0; i < mesh->index_count; i += 3) {
    draw_triangle(view, points[granary_mesh_index(mesh, i)], points[granary_mesh_index(mesh, i + 1)],
                  points[granary_mesh_index(mesh, i + 2)], rgb);
  }
  free(points);
  free(skin);
}

void draw_figure(View* view, const Figure* figure, uint32_t rgb) {
  enum { kHair = 0xa8501e, kSteel = 0xffffff };
  for (const Part* part = figure->parts; part != figure->parts + figure->part_count; ++part) {
    uint32_t colour = rgb;
    if (part->matches != NULL) colour = kHair;
    if (part->hand != GRANARY_NONE) colour = kSteel;
    for (uint32_t i = 0; i < part->model.mesh_count; ++i) {
      const granary_mesh mesh = granary_model_mesh(&part->model, i);
      draw_mesh(view, figure, part, &mesh, colour);
    }
  }
}

void draw_line(View* view, const float from[3], const float to[3], uint32_t rgb) {
  float a[3];
  float b[3];
  project(view, from, a);
  project(view, to, b);
  const int steps = (int)hypotf(b[0] - a[0], b[1] - a[1]) + 1;
  for (int step = 0; step <= steps; ++step) {
    const float share = (float)step / (float)steps;
    plot(view, (int)(a[0] + (b[0] - a[0]) * share), (int)(a[1] + (b[1] - a[1]) * share), INFINITY, rgb, 1);
  }
}

void draw_ring(View* view, const granary_sphere* sphere, uint32_t rgb) {
  for (int degrees = 0; degrees < 360; ++degrees) {
    const float angle = (float)degrees * 0.0174533f;
    const float point[3] = {sphere->centre[0] + sphere->radius * cosf(angle),
                            sphere->centre[1] + sphere->radius * sinf(angle), 0};
    draw_line(view, point, point, rgb);
  }
}

void write_bmp(const char* path, const View* left, const View* right) {
  enum { kHeaderSize = 54, kDataSize = 2 * kSide * kSide * 3 }; /* Rows are a multiple of 4 bytes as they are. */
  const uint32_t header[13] = {
      kHeaderSize + kDataSize, 0, kHeaderSize, 40, 2 * kSide, kSide, 1 | 24 << 16, 0, kDataSize};
  FILE* stream = fopen(path, "wb");
  if (stream == NULL) quit(path, "cannot write it");
  fputs("BM", stream);
  fwrite(header, sizeof header, 1, stream);
  for (int row = kSide - 1; row >= 0; --row) {
    for (int column = 0; column < 2 * kSide; ++column) {
      const View* view = column < kSide ? left : right;
      fwrite(view->pixels[row * kSide + column % kSide].bgr, 3, 1, stream);
    }
  }
  const int has_failed = ferror(stream);
  if (fclose(stream) != 0 || has_failed) quit(path, "cannot write it");
}
