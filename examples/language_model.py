"""Have a language model from Hugging Face play. It needs `pip install transformers torch`."""

import argparse

import gymnasium as gym
from transformers import pipeline

import llgym  # noqa: F401


def chat_model(name: str):
    """A function from a prompt to a reply, which `llgym.agent` and the arena take as well."""
    generate = pipeline("text-generation", name, dtype="float32")

    def reply(prompt: str) -> str:
        # A small model rambles, unless its answer is begun for it.
        chat = [{"role": "user", "content": prompt}, {"role": "assistant", "content": "I choose ["}]
        (answer,) = generate(chat, max_new_tokens=4, do_sample=False)
        return answer["generated_text"][-1]["content"]

    return reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--decisions", type=int, default=6, help="at which the game is cut off")
    args = parser.parse_args()

    model, env = chat_model(args.model), gym.make("LoveLiveText-v0", max_steps=args.decisions)
    prompt, info = env.reset(seed=0)
    done, illegal = False, 0
    while not done:
        reply, offered = model(prompt), len(info["choices"])
        prompt, reward, terminated, truncated, info = env.step(reply)
        done, illegal = terminated or truncated, illegal + info["illegal_action"]
        print(f"{reply!r}, of {offered} choices" + ": illegal" * info["illegal_action"])
    print(f"{illegal} of {info['episode_length']} replies were illegal; the reward was {reward}")


if __name__ == "__main__":
    main()
