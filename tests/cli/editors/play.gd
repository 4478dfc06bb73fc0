# Writes found.json about res://actor.glb as Godot imported it: each clip, with where the bones are in the middle
# of it, and the nodes below "clip_events".
extends SceneTree


func numbers(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


func bones_of(skeleton: Skeleton) -> Dictionary:
	var bones := {}
	for bone in skeleton.get_bone_count():
		var place := skeleton.global_transform * skeleton.get_bone_global_pose(bone)
		bones[skeleton.get_bone_name(bone)] = numbers(place.origin)
	return bones


func _initialize() -> void:
	call_deferred("report")
	quit()


func report() -> void:
	var actor: Node = load("res://actor.glb").instance()
	root.add_child(actor)
	var player: AnimationPlayer = actor.find_node("AnimationPlayer")
	var clips := {}
	for name in player.get_animation_list():
		var clip := player.get_animation(name)
		# Godot takes 15 keys a second from each clip.
		var time := floor(clip.length * 15 / 2) / 15
		player.play(name)
		player.seek(time, true)
		var bones := bones_of(actor.find_node("Skeleton"))
		clips[name] = {"length": clip.length, "loops": clip.loop, "time": time, "bones": bones}
	var markers := {}
	for marker in actor.find_node("clip_events").get_children():
		markers[marker.name] = numbers(marker.translation)
	var file := File.new()
	file.open("res://found.part", File.WRITE)
	file.store_string(to_json({"clips": clips, "markers": markers}))
	file.close()
	Directory.new().rename("res://found.part", "res://found.json")
