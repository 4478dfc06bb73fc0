granary_layer(pictures USES tasks render LINKS imgui)
