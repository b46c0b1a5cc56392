/** Runs `job` soon after it is asked for, never twice at once, and once more if it was asked for meanwhile. */
export function paced(milliseconds: number, job: () => Promise<void>): () => void {
  let isWanted = false;
  let isBusy = false;
  return async () => {
    isWanted = true;
    if (isBusy) {
      return;
    }
    isBusy = true;
    try {
      while (isWanted) {
        await new Promise((resolve) => setTimeout(resolve, milliseconds));
        isWanted = false;
        await job();
      }
    } finally {
      isBusy = false;
    }
  };
}
