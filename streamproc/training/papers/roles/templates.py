"""The feature templates of both methods. `+` joins the columns of `features`."""

ARGUMENT = (
    "path",
    "tag_path",
    "relation",
    "position",
    "distance+position",
    "length",
    "voice",
    "phrase",
    "head",
    "head_tag",
    "content",
    "ending",
    "marker",
    "case",
    "first",
    "last",
    "predicate",
    "frame",
    "subcategory+path",
    "predicate_tag+path",
    "position+voice",
    "path+voice",
    "path+position",
    "path+phrase",
    "phrase+position",
    "marker+content",
    "predicate+path",
    "predicate+position",
    "predicate+phrase",
    "predicate+content",
    "predicate+marker",
    "frame+path",
    "frame+position+voice",
    "frame+phrase",
    "frame+content",
    "frame+marker",
)

NEIGHBOURS = tuple(
    template.replace("?", side)
    for side in ("previous", "next")
    for template in (
        "?.path",
        "?.phrase",
        "?.content",
        "?.marker",
        "?.position+position",
        "?.path+path",
        "?.position+frame",
        "?.relation+frame+position",
    )
)

SUPPORT = (
    "support_path",
    "support+support_path",
    "support+support_path+marker",
    "support+support_path+frame",
    "support+support_path+predicate",
)
