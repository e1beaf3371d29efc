"""Where the stand-alone application starts."""

from multiprocessing import freeze_support

if __name__ == "__main__":
    # `batch` starts its workers by running this program again.
    freeze_support()

    from curvecast_app.cli import main

    main()
