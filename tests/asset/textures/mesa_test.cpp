// Mesa's texture decoders, reached through OpenGL ES with no display, are the oracle for ours.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
// clang-format off
#include <GLES2/gl2ext.h>
// clang-format on

#include "asset/texture_alpha.hpp"
#include "support/images.hpp"

namespace granary {
namespace {

using namespace test;

constexpr const char* kVertexShader = R"(#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";

constexpr const char* kFragmentShader = R"(#version 300 es
precision highp float;
uniform highp sampler2D picture;
uniform bool is_signed, is_grey;
out vec4 colour;
void main() {
  colour = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
  if (is_signed) colour.rgb = colour.rgb * 0.5 + 0.5;
  if (is_grey) colour.rgb = colour.rrr;
})";

// conda-forge builds Mesa without OpenGL ES. Its OpenGL takes the same calls, shaders and formats, and has the same
// decoders behind them.
void make_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  eglInitialize(display, nullptr, nullptr);
  const std::array<EGLint, 3> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  for (const EGLenum api : {EGL_OPENGL_ES_API, EGL_OPENGL_API}) {
    EGLContext context = eglBindAPI(api) ? eglCreateContext(display, nullptr, nullptr, version.data()) : nullptr;
    if (context != nullptr && eglMakeCurrent(display, nullptr, nullptr, context)) return;
  }
  throw std::runtime_error("Mesa gives no OpenGL context");
}

GLuint start_gles() {
  make_context();
  const GLuint program = glCreateProgram();
  for (const auto& [kind, source] :
       {std::pair(GL_VERTEX_SHADER, kVertexShader), {GL_FRAGMENT_SHADER, kFragmentShader}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

Image mesa_decode(const Image& image, GLenum format) {
  static const GLuint kProgram = start_gles();
  const auto width = static_cast<GLsizei>(image.width), height = static_cast<GLsizei>(image.height);
  GLuint texture = 0, target = 0, frame = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, image.data.size(), image.data.data());
  glGenRenderbuffers(1, &target);
  glBindRenderbuffer(GL_RENDERBUFFER, target);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glGenFramebuffers(1, &frame);
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);

  glUniform1i(glGetUniformLocation(kProgram, "is_signed"),
              format == GL_COMPRESSED_SIGNED_RED_RGTC1_EXT || format == GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT);
  glUniform1i(glGetUniformLocation(kProgram, "is_grey"), image.format == PixelFormat::Bc4);
  glViewport(0, 0, width, height);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  Image pixels{PixelFormat::Rgba8, image.width, image.height, Bytes(image_size(PixelFormat::Rgba8, width, height))};
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data.data());

  glDeleteFramebuffers(1, &frame);
  glDeleteRenderbuffers(1, &target);
  glDeleteTextures(1, &texture);
  EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
  return pixels;
}

// Random bits reach every mode and partition. Bc7's modes are spread evenly, since its last is otherwise 1 in 256.
Image random_blocks(PixelFormat format) {
  Image image{format, 510, 509, Bytes(image_size(format, 510, 509))};
  std::ranges::generate(image.data, std::mt19937(7));
  for (size_t block = 0; format == PixelFormat::Bc7 && block * 16 < image.data.size(); ++block) {
    image.data[block * 16] = (image.data[block * 16] | 1) << block % 8;
  }
  return image;
}

TEST(Mesa, DecodesRandomBlocksAsWeDo) {
  using enum PixelFormat;
  struct Case {
    PixelFormat format;
    GLenum name;
    int tolerance;  // BC1 to BC5 leave the rounding open; the others are exact.
    bool is_signed = false;
  };
  for (const Case& each : std::vector<Case>{{Bc1, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 2},
                                            {Bc2, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 2},
                                            {Bc3, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 2},
                                            {Bc4, GL_COMPRESSED_RED_RGTC1_EXT, 2},
                                            {Bc5, GL_COMPRESSED_RED_GREEN_RGTC2_EXT, 2},
                                            {Bc4, GL_COMPRESSED_SIGNED_RED_RGTC1_EXT, 2, true},
                                            {Bc5, GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT, 2, true},
                                            {Bc6h, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT, 1},
                                            {Bc6h, GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT, 1, true},
                                            {Bc7, GL_COMPRESSED_RGBA_BPTC_UNORM_EXT, 0},
                                            {Etc2Rgb, GL_COMPRESSED_RGB8_ETC2, 0},
                                            {Etc2Rgba, GL_COMPRESSED_RGBA8_ETC2_EAC, 0}}) {
    const Image blocks = random_blocks(each.format);
    const Image ours = each.is_signed ? decode_signed_image(blocks) : decode_image(blocks);
    EXPECT_LE(max_difference(mesa_decode(blocks, each.name), ours), each.tolerance)
        << to_string(each.format) << (each.is_signed ? " signed" : "");
  }
}

TEST(Mesa, DecodesOurEtc2OfThePlayerTexturesTo35DecibelsOnAverageAnd30AtWorst) {
  REQUIRE_CORPUS();
  double total = 0;
  double worst = INFINITY;
  int count = 0;
  for (const char* folder : {"metin2/ymir work/pc", "metin2/ymir work/pc3"}) {
    for (const Path& file : files_below(corpus(folder), ".dds")) {
      const Image source = load_image(file);
      const bool opaque = is_opaque({.levels = {source}});
      const Image encoded = encode_image(source, opaque ? PixelFormat::Etc2Rgb : PixelFormat::Etc2Rgba);
      const Image seen = mesa_decode(encoded, opaque ? GL_COMPRESSED_RGB8_ETC2 : GL_COMPRESSED_RGBA8_ETC2_EAC);
      EXPECT_TRUE(seen == decode_image(encoded)) << file;
      const double decibels = psnr(seen, source);
      EXPECT_GE(decibels, 30) << file;
      worst = std::min(worst, decibels);
      total += std::min(decibels, 50.0);  // So that a blank texture cannot carry the mean.
      ++count;
    }
  }
  ASSERT_GT(count, 20);
  fmt::println("ETC2 over {} player textures: {:.2f} dB on average and {:.2f} at worst, decoded by {}", count,
               total / count, worst, reinterpret_cast<const char*>(glGetString(GL_VERSION)));
  EXPECT_GE(total / count, 35);
}

}  // namespace
}  // namespace granary
