"""Asks about a photo through a Hugging Face detector: python examples/detr.py PHOTO QUESTION...

Needs `pip install transformers timm`.
"""

import sys

from transformers import pipeline

from qa import ask, scene_from_detections

photo, *questions = sys.argv[1:]
detector = pipeline("object-detection", "facebook/detr-resnet-50")
scene = scene_from_detections(detector(photo, threshold=0.3), detector.model.config.id2label, image=photo)
for question in questions:
    print(question, ask(scene, question))
