import { range } from "./figures.ts";
import { dayIn, referenceOf } from "./sheets.ts";

const digits = (days: number) => dayIn(days).replaceAll("-", "");

/** One interchange of 214s, each with a scan and an ETA, which are two events. */
export function statusMessages(count: number, etaInDays: (number: number) => number): string {
  const sets = range(count).flatMap((number) => {
    const control = String(number + 1).padStart(9, "0");
    const body = [
      `B10*PRO${number}*${referenceOf(number)}*BNCH`,
      `L11*PO-${number}*PO`,
      "N1*CN*EXAMPLE CYCLES",
      "LX*1",
      `AT7*X6*NS***${digits(-1)}*0930*UT`,
      "MS1*Venlo**NL",
      `AT7*AG*NS***${digits(etaInDays(number))}`,
      "AT8*G*K*1200*10",
    ];
    return [`ST*214*${control}`, ...body, `SE*${body.length + 2}*${control}`];
  });

  const blank = " ".repeat(10);
  const parties = `ZZ*${"BENCH".padEnd(15)}*ZZ*${"SHIPPER".padEnd(15)}`;
  const segments = [
    `ISA*00*${blank}*00*${blank}*${parties}*${digits(-1).slice(2)}*1000*U*00401*000000001*0*P*>`,
    `GS*QM*BENCH*SHIPPER*${digits(-1)}*1000*1*X*004010`,
    ...sets,
    `GE*${count}*1`,
    "IEA*1*000000001",
  ];
  return `${segments.join("~\n")}~\n`;
}
