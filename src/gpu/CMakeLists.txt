granary_import(wgpu wgpu.h wgpu_native)
granary_layer(gpu USES base LINKS wgpu ${CMAKE_DL_LIBS})
