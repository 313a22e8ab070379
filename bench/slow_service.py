"""`python -m bench.slow_service SECONDS TARGET PORT`: the service on TARGET, but slow to reply."""

import asyncio
import sys


async def main(seconds: float, target: int, port: int) -> None:
    async def relay(requests: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        replies, service = await asyncio.open_connection("127.0.0.1", target)
        due = 0.0

        async def forward() -> None:
            nonlocal due
            while data := await requests.read(65536):
                due = loop.time() + seconds
                service.write(data)
            service.close()

        forwarding = asyncio.create_task(forward())
        while data := await replies.read(65536):
            await asyncio.sleep(due - loop.time())
            client.write(data)
        client.close()
        await forwarding

    loop = asyncio.get_running_loop()
    await (await asyncio.start_server(relay, "127.0.0.1", port)).serve_forever()


if __name__ == "__main__":
    asyncio.run(main(float(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
