"""What every operator shares: when it can run, how it reports, and its common properties."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ..lookup import every_plane, scene_of, targets
from ..refusal import RefusalError
from ..settings import WITHIN

if TYPE_CHECKING:
    from ..job import Job

# For a property that starts from its default each time, since a value left over would surprise.
FRESH: set[Any] = {"SKIP_SAVE"}


class Action(bpy.types.Operator):
    bl_options: set[Any] = {"REGISTER", "UNDO"}
    layout: bpy.types.UILayout
    needs_mesh = True

    def run(self, job: "Job") -> None:
        """Do the work, or raise. Imports its action, so that registering need not."""
        raise NotImplementedError

    def unused(self) -> Iterable[str]:
        """The properties that have no effect with the present options, and are not drawn."""
        return ()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.mode not in ("OBJECT", "EDIT_MESH"):
            cls.poll_message_set("This works on meshes in Object Mode or Edit Mode; switch to one of those")
        elif cls.needs_mesh and not targets(context):
            cls.poll_message_set("No mesh is selected; select a mesh")
        else:
            return True
        return False

    def execute(self, context: bpy.types.Context) -> set[Any]:
        from ...core import GeometryError
        from ..job import Job

        try:
            with Job(context) as job:
                self.run(job)
        except (RefusalError, GeometryError) as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        if message := ". ".join(dict.fromkeys(job.remarks + job.warnings)):
            self.report({"WARNING" if job.warnings else "INFO"}, message)
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
        return {"FINISHED"}

    def draw(self, _context: bpy.types.Context) -> None:
        layout, unused = self.layout, self.unused()
        layout.use_property_split, layout.use_property_decorate = True, False
        for each in self.properties.bl_rna.properties:
            if each.identifier not in (*unused, "rna_type") and not each.is_hidden:
                layout.prop(self, each.identifier)


class Export(Action):
    """Has the properties `filepath` and `format`, whose identifiers are the suffixes."""

    filepath: str
    format: str
    _listed = ""  # The format that the file browser showed last.

    def unused(self) -> Iterable[str]:
        return ["filepath"] if bpy.context.area and bpy.context.area.type == "FILE_BROWSER" else ["format"]

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[Any]:
        if self.properties.is_property_set("filepath", ghost=False):
            return self.execute(context)
        name = f"{bpy.path.clean_name(targets(context)[0].name)}.{self.format.lower()}"
        self.filepath = str(Path(bpy.path.abspath(self.filepath or "//" + name)).with_name(name))
        self._listed = self.format
        manager: Any = context.window_manager
        manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: bpy.types.Context) -> bool:
        """Keep the suffix and the format in step, following whichever the user changed."""
        stem, dot, suffix = self.filepath.rpartition(".")
        formats: Any = self.properties.bl_rna.properties["format"]
        is_known = bool(dot) and suffix.upper() in formats.enum_items
        before = self.filepath, self.format
        if is_known and self._listed in ("", self.format):
            self.format = suffix.upper()
        else:
            self.filepath = f"{stem if is_known else self.filepath}.{self.format.lower()}"
        self._listed = self.format
        return before != (self.filepath, self.format)


def plane_property() -> Any:
    return StringProperty(
        name="Plane",
        description="The name of the plane's object. Leave it empty for the active plane",
        options=FRESH,
        search=lambda _self, context, _text: [obj.name for obj in every_plane(scene_of(context))],
    )


def within_property() -> Any:
    return EnumProperty(items=WITHIN, name="Within", description="Which part of the mesh to use", options=FRESH)


def offset_property() -> Any:
    return distance_property("Offset", "Shift the plane this far along its normal", options=FRESH)


def distance_property(name: str, description: str, **more: Any) -> Any:
    return FloatProperty(name=name, description=description, subtype="DISTANCE", precision=4, step=1, **more)


def file_property() -> Any:
    # Not FILE_PATH, with which Blender 4.5 and later warn about paths that begin with //.
    return StringProperty(name="File Path", description="The file to write; its suffix gives the format")
