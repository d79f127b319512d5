"""Right answers to every exercise, as a student might write them."""

RIGHT = {
    "dense-forward": "def dense_forward(x, W, b):\n    return x @ W + b\n",
    "relu": """\
def relu(x):
    return np.maximum(x, 0)


def relu_backward(x, G):
    return G * (x > 0)
""",
    "softmax": """\
def softmax(X):
    e = np.exp(X - X.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)
""",
    "cross-entropy": """\
def cross_entropy(X, labels):
    B = len(X)
    P = softmax(X)
    T = np.eye(X.shape[1])[labels]
    return -np.log(P[np.arange(B), labels]).mean(), (P - T) / B
""",
    "dense-backward": "def dense_backward(x, W, G):\n    return G @ W.T, x.T @ G, G.sum(axis=0)\n",
    "sgd": "def sgd_step(w, g, lr):\n    return w - lr * g\n",
    "training-loop": """\
def training_loop(params, batches, lr):
    W1, b1, W2, b2 = params
    for x, labels in batches:
        z = dense_forward(x, W1, b1)
        h = relu(z)
        logits = dense_forward(h, W2, b2)
        loss, G = cross_entropy(logits, labels)
        dh, dW2, db2 = dense_backward(h, W2, G)
        dz = relu_backward(z, dh)
        _, dW1, db1 = dense_backward(x, W1, dz)
        W1 = sgd_step(W1, dW1, lr)
        b1 = sgd_step(b1, db1, lr)
        W2 = sgd_step(W2, dW2, lr)
        b2 = sgd_step(b2, db2, lr)
        yield loss, (W1, b1, W2, b2)
""",
    "gamma": """\
def gamma_forward(x, W):
    return (x * x) @ W


def gamma_backward(x, W, G):
    return 2 * x * (G @ W.T), (x * x).T @ G
""",
}
