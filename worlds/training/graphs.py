"""Exports a published network as a graph alone: each weight is a reference to a tensor of the hub's file."""

import onnx
import torch
from safetensors import safe_open
from torch import nn

from worlds.readers.runtime import PublishedNetwork


def export_graph(module: nn.Module, network: PublishedNetwork, outputs: list[str]) -> None:
    path = network.graph
    torch.onnx.export(
        module.eval(),
        (torch.zeros(1, 3, 336, 448),),
        path,
        input_names=["pixels"],
        output_names=outputs,
        dynamic_axes={"pixels": {2: "height", 3: "width"}},
        do_constant_folding=False,
        dynamo=False,
    )
    model = onnx.load(path)
    with safe_open(network.weights_file(), "numpy") as hub:
        names = {hub.get_tensor(name).tobytes(): name for name in hub.keys()}  # noqa: SIM118
    renamed = {weight.name: names[weight.raw_data] for weight in model.graph.initializer}
    for weight in model.graph.initializer:
        weight.name = renamed[weight.name]
        onnx.external_data_helper.set_external_data(weight, "model.safetensors")
        weight.ClearField("raw_data")
    for node in model.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
        node.doc_string = ""
    path.write_bytes(model.SerializeToString())
