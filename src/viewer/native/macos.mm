#define GLFW_EXPOSE_NATIVE_COCOA
#import <Cocoa/Cocoa.h>
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#import <QuartzCore/CAMetalLayer.h>

#include "viewer/native/native.hpp"

namespace granary::viewer {

gpu::NativeWindow native_window(GLFWwindow* window) {
  NSWindow* cocoa = glfwGetCocoaWindow(window);
  CAMetalLayer* layer = [CAMetalLayer layer];
  layer.contentsScale = cocoa.backingScaleFactor;
  cocoa.contentView.layer = layer;  // The view keeps it alive.
  cocoa.contentView.wantsLayer = YES;
  return {.kind = gpu::NativeWindow::Kind::Metal, .window = (__bridge void*)layer};
}

}  // namespace granary::viewer
