"""Rebuilds a model as version 2 of the CNF encoding had it. It serves only to open stored files.

A checkpoint or a certificate can be used only with exactly the variables and constraints for which
it was made. Up to version 2, every integer had a variable for each value, and the arithmetic of a
model from OR-Tools was written out as it was imported.
"""

from everyway.modelling.model import Model


def in_version_2(model: Model) -> Model:
    """Returns the model in that form. One that the form could not hold is left as it is."""
    source = model.imported_from
    if source is None or source.extent != model.extent:
        from everyway.modelling.spelling_out import spelled_out

        return spelled_out(model)
    from everyway.modelling.stored.importing import Version2Importer

    rebuilt = type(model)()
    rebuilt.widths.keeps_narrow = True
    proto = source.proto_class()
    proto.parse_text_format(source.text)
    Version2Importer(rebuilt, proto, source.text).run(source.shown)
    return rebuilt
