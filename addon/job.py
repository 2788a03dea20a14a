"""One run of an action: what it works on, what it has to say, and how it is taken back if it fails."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, TypeGuard, TypeVar, cast

import bpy

from .lookup import scene_of, targets
from .meshes.reading import Source, differences, editable, mesh_of
from .meshes.scratch import discard
from .refusal import RefusalError
from .settings import settings_of
from .words import listed

_Item = TypeVar("_Item")


class Job(ExitStack):
    """Whatever is entered or registered here is wound up in reverse, when the run ends."""

    def __init__(self, context: bpy.types.Context) -> None:
        super().__init__()
        self.context = context
        self.scene = scene_of(context)
        self.view_layer = cast("bpy.types.ViewLayer", context.view_layer)
        self.window_manager = cast("bpy.types.WindowManager", context.window_manager)
        self.view_layer.update()  # The redo panel calls right after an undo, when no matrix is evaluated yet.
        self.settings = settings_of(self.scene)
        self.editing = context.mode == "EDIT_MESH"
        self.targets = targets(context)
        self.remarks: list[str] = []
        self.warnings: list[str] = []
        self._scratch: list[Any] = []
        self.callback(lambda: discard(*self._scratch))

    @cached_property
    def sources(self) -> list[Source]:
        """The editable meshes, to select in. Linked duplicates have one selection, so only the first is here."""
        objects = {mesh_of(obj): obj for obj in reversed(self.targets)}.values()
        return [self.enter_context(editable(obj)) for obj in objects]

    def on_failure(self, undo: Callable[..., object], *arguments: object) -> None:
        def wind_up(error: object, *_: object) -> None:
            if error:
                undo(*arguments)

        self.push(wind_up)

    def on_success(self, finish: Callable[..., object], *arguments: object) -> None:
        def wind_up(error: object, *_: object) -> None:
            if not error:
                finish(*arguments)

        self.push(wind_up)

    def assign(self, owner: object, name: str, value: object) -> None:
        self.on_failure(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def new(self, datablock: _Item) -> _Item:
        self.on_failure(discard, datablock)
        return datablock

    def scratch(self, datablock: _Item) -> _Item:
        """Removed when the run ends, with all the others in one call."""
        self._scratch.append(datablock)
        return datablock

    def require_local(self, *, meshes: bool = True) -> None:
        for obj in self.targets:
            data = mesh_of(obj)
            if obj.library or (meshes and (data.library or data.override_library)):
                raise RefusalError(f'"{obj.name}" is linked from a library; make it local first')

    def name_differences(self, *, warn: bool = False) -> None:
        """For an action that works on the editable mesh. One that changes it warns, as it may not look done."""
        if found := [name for obj in self.targets for name in differences(obj)]:
            (self.warnings if warn else self.remarks).append(f"Used the editable mesh, without {listed(found)}")

    def unshare(self, objects: Iterable[bpy.types.Object]) -> None:
        """Give linked duplicates meshes of their own, so that the others stay as they are."""
        if shared := {obj: mesh_of(obj) for obj in objects if is_shared(obj)}:
            self.on_failure(self._share_again, shared)
            with self.object_mode():
                for obj in filter(is_shared, shared):
                    obj.data = mesh_of(obj).copy()

    def _share_again(self, shared: dict[bpy.types.Object, bpy.types.Mesh]) -> None:
        with self.object_mode():
            for obj, data in shared.items():
                copy, obj.data = obj.data, data
                if copy != data:
                    discard(copy)

    @contextmanager
    def object_mode(self) -> Iterator[None]:
        """Leave Edit Mode for a while, and come back to the same objects."""
        if self.context.mode != "EDIT_MESH":
            yield
            return
        edited = list(self.context.objects_in_mode)
        bpy.ops.object.mode_set(mode="OBJECT")
        try:
            yield
        finally:
            self.enter_edit_mode(edited)

    def enter_edit_mode(self, objects: list[bpy.types.Object]) -> None:
        # Blender takes whatever is selected into Edit Mode.
        swapped = set(self.context.selected_objects).symmetric_difference(objects)
        for obj in swapped:
            obj.select_set(obj in objects)
        bpy.ops.object.mode_set(mode="EDIT")
        for obj in swapped:
            obj.select_set(obj not in objects)

    def keep_for_undo(self) -> None:
        """Edit Mode's undo holds only meshes, unless a datablock was added or removed."""
        if self.editing:
            discard(bpy.data.meshes.new("Scratch"))

    def link(self, obj: bpy.types.Object, collections: Iterable[bpy.types.Collection] = ()) -> None:
        """Put a new object in these collections, or else the active one, and in the local view if there is one."""
        usable = [each for each in (*collections,) or (self.context.collection,) if _takes_objects(each)]
        for collection in usable or [self.scene.collection]:
            collection.objects.link(obj)
        space: Any = self.context.space_data
        if getattr(space, "local_view", None):
            self.view_layer.update()
            obj.local_view_set(space, True)

    def view(self) -> bpy.types.RegionView3D:
        view: bpy.types.RegionView3D | None = self.context.region_data or getattr(
            self.context.space_data, "region_3d", None
        )
        if view is None:
            raise RefusalError("There is no view to go by; run this from a 3D Viewport")
        return view

    def with_progress(self, items: Iterable[_Item], count: int) -> Iterator[_Item]:
        """Show on the mouse pointer how far the work has come."""
        manager = self.window_manager
        manager.progress_begin(0, count)
        self.callback(manager.progress_end)
        for done, item in enumerate(items):
            manager.progress_update(done)
            yield item


def is_shared(obj: bpy.types.Object) -> bool:
    data = mesh_of(obj)
    return data.users - data.use_fake_user > 1


def _takes_objects(collection: bpy.types.Collection | None) -> TypeGuard[bpy.types.Collection]:
    return collection is not None and not collection.library and not collection.override_library
