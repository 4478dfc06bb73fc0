// Lines of any width, each drawn as two triangles.

struct Stroke {
  @builtin(position) clip: vec4f,
  @location(0) colour: vec4f,
}

// `end`, moved along the line to the near plane if it is behind that.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
  let margin = end.w - end.z;
  let other_margin = other.w - other.z;
  if margin >= 0.0 || other_margin <= 0.0 {
    return end;
  }
  return mix(end, other, margin / (margin - other_margin));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) start: vec3f, @location(1) finish: vec3f,
          @location(2) colour: vec4f, @location(3) width: f32) -> Stroke {
  var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
  let corner = corners[index];
  let clip_start = frame.view_projection * vec4f(start, 1.0);
  let clip_finish = frame.view_projection * vec4f(finish, 1.0);
  let a = in_front(clip_start, clip_finish);
  let b = in_front(clip_finish, clip_start);

  let pixels = vec2f(frame.width, frame.height);
  let run = (b.xy / b.w - a.xy / a.w) * pixels;
  let along = select(vec2f(0.7071), normalize(run), dot(run, run) > 1e-6);
  let offset = (along * corner.x + vec2f(-along.y, along.x) * corner.y) * width / pixels;
  let end = select(a, b, corner.x > 0.0);
  return Stroke(end + vec4f(offset * end.w, 0.0, 0.0), vec4f(working_colour(colour.rgb), colour.a));
}

@fragment
fn fragment(stroke: Stroke) -> @location(0) vec4f {
  return stroke.colour;
}
