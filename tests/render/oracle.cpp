#include "oracle.hpp"

#define GL_GLEXT_PROTOTYPES
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <glm/gtc/type_ptr.hpp>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "asset/pose.hpp"

namespace granary::test {
namespace {

void make_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const bool ready = eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API);
  EGLContext context = ready ? eglCreateContext(display, nullptr, nullptr, nullptr) : nullptr;
  if (!context || !eglMakeCurrent(display, nullptr, nullptr, context)) throw std::runtime_error("no OpenGL context");
}

class Framebuffer {
 public:
  Framebuffer(gpu::Size size, GLsizei samples) {
    glGenFramebuffers(1, &name_);
    glBindFramebuffer(GL_FRAMEBUFFER, name_);
    glGenRenderbuffers(2, buffers_.data());
    attach(buffers_[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, size, samples);
    attach(buffers_[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, size, samples);
  }
  ~Framebuffer() {
    glDeleteFramebuffers(1, &name_);
    glDeleteRenderbuffers(2, buffers_.data());
  }

  void bind(GLenum target) const { glBindFramebuffer(target, name_); }

 private:
  static void attach(GLuint buffer, GLenum place, GLenum format, gpu::Size size, GLsizei samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
  }

  GLuint name_ = 0;
  std::array<GLuint, 2> buffers_{};
};

void set_enabled(GLenum feature, bool on) { on ? glEnable(feature) : glDisable(feature); }

// The picture is drawn upside down, so that its first row is the top and its samples lie as Vulkan's do.
void set_camera(const render::Camera& camera, float aspect) {
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  if (camera.is_orthographic()) {
    glOrtho(-camera.box.x / 2, camera.box.x / 2, camera.box.y / 2, -camera.box.y / 2, 0, camera.box.z);
  } else {
    const double top = camera.near_plane * std::tan(glm::radians(camera.field_of_view) / 2);
    glFrustum(-top * aspect, top * aspect, top, -top, camera.near_plane, camera.near_plane * 1e5);
  }
  glMatrixMode(GL_MODELVIEW);
  glLoadMatrixf(glm::value_ptr(glm::lookAt(camera.eye, camera.eye + camera.forward, camera.up)));
}

void set_light_and_fog(const render::Scene& scene) {
  const render::Light light = render::light_of(scene);
  set_enabled(GL_LIGHTING, scene.style.lit);
  for (const GLenum feature : {GL_LIGHT0, GL_COLOR_MATERIAL, GL_NORMALIZE}) glEnable(feature);
  glLightModelfv(GL_LIGHT_MODEL_AMBIENT, glm::value_ptr(vec4(light.ambient, 1)));
  glLightfv(GL_LIGHT0, GL_DIFFUSE, glm::value_ptr(vec4(light.diffuse, 1)));
  glLightfv(GL_LIGHT0, GL_POSITION, glm::value_ptr(vec4(light.towards, 0)));

  set_enabled(GL_FOG, scene.fog.has_value());
  if (!scene.fog) return;
  glFogi(GL_FOG_MODE, GL_LINEAR);
  glFogf(GL_FOG_START, scene.fog->start);
  glFogf(GL_FOG_END, scene.fog->end);
  glFogfv(GL_FOG_COLOR, glm::value_ptr(vec4(scene.fog->colour, 1)));
}

GLuint upload(const Texture* source) {
  const Texture texture = source ? complete_mips(*source) : Texture{{{PixelFormat::Rgba8, 1, 1, Bytes(4, 255)}}};
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  GLint level = 0;
  for (const Image& stored : texture.levels) {
    const Image image = decode_image(stored);
    glTexImage2D(GL_TEXTURE_2D, level++, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.data.data());
  }
  return name;
}

struct Combiner {
  GLint function;
  std::vector<GLint> sources;
  float scale = 1;
  bool last_is_alpha = false;
};

Combiner combiner_for(const StageFunction& function) {
  constexpr std::array<GLint, 4> kSources{GL_TEXTURE, GL_PREVIOUS, GL_PRIMARY_COLOR, GL_CONSTANT};
  const GLint a = kSources.at(std::to_underlying(function.arg1));
  const GLint b = kSources.at(std::to_underlying(function.arg2));
  switch (function.op) {
    case StageOp::SelectArg1: return {GL_REPLACE, {a}};
    case StageOp::SelectArg2: return {GL_REPLACE, {b}};
    case StageOp::Modulate: return {GL_MODULATE, {a, b}};
    case StageOp::Modulate2x: return {GL_MODULATE, {a, b}, 2};
    case StageOp::Modulate4x: return {GL_MODULATE, {a, b}, 4};
    case StageOp::Add: return {GL_ADD, {a, b}};
    case StageOp::AddSigned: return {GL_ADD_SIGNED, {a, b}};
    case StageOp::AddSigned2x: return {GL_ADD_SIGNED, {a, b}, 2};
    case StageOp::Subtract: return {GL_SUBTRACT, {a, b}};
    case StageOp::BlendTextureAlpha: return {GL_INTERPOLATE, {a, b, GL_TEXTURE}, 1, true};
    case StageOp::ModulateAlphaAddColor: return {GL_MODULATE_ADD_ATI, {b, a, a}, 1, true};
  }
  throw std::logic_error("unknown operation");
}

void set_combiner(const StageFunction& function, bool for_alpha) {
  const Combiner combiner = combiner_for(function);
  glTexEnvi(GL_TEXTURE_ENV, for_alpha ? GL_COMBINE_ALPHA : GL_COMBINE_RGB, combiner.function);
  glTexEnvf(GL_TEXTURE_ENV, for_alpha ? GL_ALPHA_SCALE : GL_RGB_SCALE, combiner.scale);
  for (GLenum i = 0; i < combiner.sources.size(); ++i) {
    const bool takes_alpha = for_alpha || (i == 2 && combiner.last_is_alpha);
    glTexEnvi(GL_TEXTURE_ENV, (for_alpha ? GL_SRC0_ALPHA : GL_SRC0_RGB) + i, combiner.sources[i]);
    glTexEnvi(GL_TEXTURE_ENV, (for_alpha ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB) + i,
              takes_alpha ? GL_SRC_ALPHA : GL_SRC_COLOR);
  }
}

// `textures` has the model's slots, and then white.
void set_material(const Material& material, std::span<const GLuint> textures, const render::Scene& scene) {
  for (GLenum unit = 0; unit < kMaxStages; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    set_enabled(GL_TEXTURE_2D, unit < material.stages.size());
    if (unit >= material.stages.size()) continue;
    const TextureStage& stage = material.stages[unit];
    glBindTexture(GL_TEXTURE_2D, stage.texture == kNoTexture ? textures.back() : textures[stage.texture]);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, glm::value_ptr(material.factor));
    set_combiner(stage.colour, false);
    set_combiner(stage.alpha, true);

    const bool reflects = stage.uv == UvSource::Reflection;
    for (const GLenum axis : {GL_S, GL_T}) glTexGeni(axis, GL_TEXTURE_GEN_MODE, GL_REFLECTION_MAP);
    for (const GLenum axis : {GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T}) set_enabled(axis, reflects);
    glMatrixMode(GL_TEXTURE);
    glLoadIdentity();
    if (reflects) glTranslatef(scene.time * 0.42f, scene.time * 0.42f, 0);
  }
  set_enabled(GL_ALPHA_TEST, material.alpha != AlphaMode::Opaque);
  material.alpha == AlphaMode::Mask ? glAlphaFunc(GL_GEQUAL, material.alpha_cutoff) : glAlphaFunc(GL_GREATER, 0);
  set_enabled(GL_BLEND, material.alpha == AlphaMode::Blend);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  set_enabled(GL_CULL_FACE, !material.two_sided);
}

void draw_group(const Mesh& mesh, const TriangleGroup& group, const Material& material, std::span<const mat4> skin,
                const mat4& transform) {
  glBegin(GL_TRIANGLES);
  for (const uint32_t i : std::span(mesh.indices).subspan(group.first_triangle * 3ull, group.triangle_count * 3ull)) {
    for (GLenum unit = 0; unit < material.stages.size(); ++unit) {
      const auto& uvs = material.stages[unit].uv == UvSource::Uv1 && !mesh.uv1.empty() ? mesh.uv1 : mesh.uv0;
      glMultiTexCoord2fv(GL_TEXTURE0 + unit, glm::value_ptr(uvs.empty() ? vec2(0) : uvs[i]));
    }
    const mat4 matrix = transform * vertex_matrix(mesh, skin, i);
    glColor4fv(glm::value_ptr(mesh.colours.empty() ? vec4(1) : mesh.colours[i]));
    glNormal3fv(glm::value_ptr(glm::transpose(glm::inverse(mat3(matrix))) * mesh.normals[i]));
    glVertex3fv(glm::value_ptr(transform_point(matrix, mesh.positions[i])));
  }
  glEnd();
}

void draw_instance(const render::Instance& instance, const render::Scene& scene, bool blended) {
  const Model& model = instance.model->source();
  const Pose pose = instance.pose.value_or(rest_pose(model));
  std::vector<GLuint> textures;
  glFrontFace(glm::determinant(instance.transform) > 0 ? GL_CW : GL_CCW);
  for (const Mesh& mesh : model.meshes) {
    for (const TriangleGroup& group : mesh.groups) {
      const Material& material = model.materials[group.material];
      if ((material.alpha == AlphaMode::Blend) != blended) continue;
      if (textures.empty()) {
        for (const TextureSlot& slot : model.textures) textures.push_back(upload(slot.image.get()));
        textures.push_back(upload(nullptr));
      }
      set_material(material, textures, scene);
      draw_group(mesh, group, material, skin_matrices(mesh, model.skeleton, pose), instance.transform);
    }
  }
  glDeleteTextures(textures.size(), textures.data());
}

}  // namespace

Image oracle_picture(const render::Scene& scene, gpu::Size size) {
  if (!eglGetCurrentContext()) make_context();
  const auto [width, height] = size;
  const Framebuffer resolved(size, 0);
  const Framebuffer multisampled(size, 4);
  const vec4 background = scene.style.background;
  glViewport(0, 0, width, height);
  glClearColor(background.r, background.g, background.b, background.a);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  set_camera(scene.camera, size.aspect());
  set_light_and_fog(scene);
  for (const bool blended : {false, true}) {
    for (const render::Instance& instance : scene.instances) draw_instance(instance, scene, blended);
  }

  resolved.bind(GL_DRAW_FRAMEBUFFER);
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  resolved.bind(GL_READ_FRAMEBUFFER);
  Image image{PixelFormat::Rgba8, width, height, Bytes(size_t{width} * height * 4)};
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.data.data());
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reported an error");
  return image;
}

}  // namespace granary::test
