granary_layer(render USES asset runtime gpu)
