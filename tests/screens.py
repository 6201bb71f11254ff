import singleout


def widgets(image):
    return singleout.analyze(image, text=True).measured
